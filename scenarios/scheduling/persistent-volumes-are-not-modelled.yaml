apiVersion: fauxlet/v1
kind: Scenario
description: A pod that needs a PersistentVolumeClaim stays pending and says why, rather than run without its volume.
allows: [not-modelled]
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: db}
      spec:
        volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
        containers: [{name: main, image: app}]
  - expect: {event: {about: pod/db, reason: FailedScheduling, message: {$contains: which fauxlet does not model}}}
