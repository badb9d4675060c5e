apiVersion: fauxlet/v1
kind: Scenario
description: An image that cannot be pulled holds its container in ErrImagePull and ImagePullBackOff until it can.
steps:
  - fault: {image: "app:2", error: manifest unknown}
  - apply:
      - {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: main, image: "app:2"}]}}
      - {apiVersion: v1, kind: Pod, metadata: {name: offline}, spec: {containers: [{name: main, image: "app:2", imagePullPolicy: Never}]}}
  - expect: {container: {pod: web, reason: ErrImagePull, message: {$contains: manifest unknown}}}
  - expect: {container: {pod: web, reason: ImagePullBackOff, message: {$contains: Back-off pulling image}}}
  - expect: {event: {about: pod/web, type: Normal, reason: BackOff}}
  - expect: {container: {pod: offline, reason: ErrImageNeverPull}}
  - delete: pod/offline
  - fault: {image: "app:2", clear: true}
  - expect: {container: {pod: web, state: running, restarts: 0}}
  - expect: {event: {about: pod/web, reason: Pulled, message: {$contains: Successfully pulled}}}
