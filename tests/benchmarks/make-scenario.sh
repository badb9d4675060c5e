#!/usr/bin/env bash
# Prints a scenario of a given size.
#
#   make-scenario.sh fleet NODES PODS      brings one-device pods to Running; they take every device
#   make-scenario.sh idle DURATION         100 nodes with a pod each, and then nothing for that long
#   make-scenario.sh churn PODS            one pod after another gets a device and goes
#   make-scenario.sh modules COUNT [CPUS]  that many Modules on 5 nodes
#   make-scenario.sh services COUNT        that many Services with two pods each
#   make-scenario.sh backends PODS         pods behind one Service
#   make-scenario.sh pending PODS          pods that wait, each for a device with a selector of its own
#   make-scenario.sh rollout PODS          a rolling update with maxUnavailable 1
#   make-scenario.sh preemption PODS       that many pods each take the place of a lesser one
#   make-scenario.sh stateful PODS         a StatefulSet whose pods each get a CSI volume, ten on a node
#   make-scenario.sh ordered PODS          a StatefulSet starts, rolls and ends its pods one by one
#   make-scenario.sh definitions COUNT     that many CustomResourceDefinitions, one after another
set -euo pipefail
manifests=$(realpath "$(dirname "$0")/manifests")

cluster() { # NODES DEVICES
  cat <<YAML
apiVersion: fauxlet/v1
kind: Scenario
cluster: {nodes: $1}
drivers: [{name: gpu.example.com, devices: $2}]
steps:
  - apply: "$manifests/fleet.yaml"
YAML
}

fleet() { # NODES PODS
  cluster "$1" $(($2 > 0 ? $2 / $1 : 8))
  cat <<YAML
  - patch: {kind: Deployment, metadata: {name: fleet}, spec: {replicas: $2}}
  - {expect: {container: {state: running, cdiDevices: {\$length: 1}}}, count: $2, within: 30m}
YAML
}

churn() { # PODS
  cluster 1 1
  for ((pod = 0; pod < $1; ++pod)); do
    cat <<YAML
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: pod-$pod}
      spec:
        resourceClaims: [{name: gpu, resourceClaimTemplateName: one-gpu}]
        containers: [{name: main, image: "app:1", resources: {claims: [{name: gpu}]}}]
  - expect: {container: {pod: pod-$pod, state: running}}
  - delete: pod/pod-$pod
  - {expect: {claim: {owner: pod-$pod}}, count: 0}
YAML
  done
}

nodes() { printf 'apiVersion: fauxlet/v1\nkind: Scenario\ncluster: {nodes: %s}\n%b\nsteps:\n' "$1" "${2-}"; }
running() { echo "  - {expect: {container: {state: running${2:+, $2}}}, count: $1, within: 24h}"; }

deployment() { # NAME REPLICAS VERSION [MORE_OF_THE_POD_SPEC]
  cat <<YAML
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: $1}
      spec:
        replicas: $2
        strategy: {rollingUpdate: {maxUnavailable: 1, maxSurge: 0}}
        selector: {matchLabels: {app: $1}}
        template:
          metadata: {labels: {app: $1, version: "$3"}}
          spec: {containers: [{name: main, image: "app:$3", resources: {requests: {cpu: 200m}}}]${4:+, $4}}
YAML
}

service() { echo "  - apply: {apiVersion: v1, kind: Service, metadata: {name: $1}, spec: {selector: {app: $1}, ports: [{port: 80}]}}"; }

modules() { # COUNT [CPUS]
  nodes "[{name: node, count: 5, maxPods: 500, cpus: ${2:-8}, memory: $((${2:-8} * 4))Gi}]"
  echo "  - install: module-operator"
  for ((index = 0; index < $1; ++index)); do
    cat <<YAML
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: m$index}
      spec:
        selector: {}
        moduleLoader: {container: {modprobe: {moduleName: m$index}, kernelMappings: [{regexp: ".*", containerImage: "m$index:1"}]}}
        devicePlugin: {container: {image: "plugin:1"}}
YAML
  done
  echo "  - {expect: {daemonSet: {ready: 5}}, count: $1, within: 24h}"
}

services() { # COUNT
  nodes $(($1 / 10))
  for ((index = 0; index < $1; ++index)); do
    service "s$index"
    deployment "s$index" 2 1
  done
  running $((2 * $1))
}

pending() { # PODS
  nodes $(($1 / 20)) 'drivers: [{name: gpu.example.com, devices: 8}]'
  for ((index = 0; index < $1; ++index)); do
    cat <<YAML
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: c$index}
        spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com, selectors: [{cel: {expression: "device.driver == 'd$index'"}}]}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: p$index}
        spec:
          resourceClaims: [{name: gpu, resourceClaimName: c$index}]
          containers: [{name: main, image: "app:1", resources: {claims: [{name: gpu}]}}]
YAML
  done
  echo "  - {expect: {object: {kind: Pod, status: {conditions: [{reason: Unschedulable}]}}}, count: $1, within: 24h}"
}

preemption() { # PODS
  nodes $(($1 / 40))
  echo "  - apply: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 100}"
  deployment low "$1" 1
  running "$1"
  deployment high "$1" 1 "priorityClassName: high"
  running "$1" "labels: {app: high}"
}

stateful() { # PODS
  cat <<YAML
apiVersion: fauxlet/v1
kind: Scenario
cluster: {nodes: $(($1 / 10))}
csiDrivers: [{name: disk.example.com, attach: true}]
steps:
  - apply: "$manifests/stateful.yaml"
  - patch: {kind: StatefulSet, metadata: {name: db}, spec: {replicas: $1}}
  - {expect: {container: {state: running}}, count: $1, within: 30m}
YAML
}

ordered() { # PODS
  nodes $(($1 / 20))
  deployment db "$1" 1 | sed 's/Deployment/StatefulSet/; /strategy/d'
  running "$1"
  deployment db "$1" 2 | sed 's/Deployment/StatefulSet/; /strategy/d'
  running "$1" 'labels: {version: "2"}'
  echo "  - patch: {kind: StatefulSet, metadata: {name: db}, spec: {replicas: 0}}"
  running 0
}

definitions() { # COUNT
  nodes 1
  for ((index = 0; index < $1; ++index)); do
    cat <<YAML
  - apply:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: k${index}s.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: k${index}s, kind: K$index}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
YAML
  done
}

case ${1-} in
  stateful) stateful "$2" ;;
  fleet) fleet "$2" "$3" ;;
  idle) fleet 100 100 && echo "  - wait: $2" ;;
  churn | modules | services | pending | preemption | ordered | definitions) "$1" "${@:2}" ;;
  backends) nodes $(($2 / 20)) && service web && deployment web "$2" 1 && running "$2" ;;
  rollout) nodes $(($2 / 24)) && deployment web "$2" 1 && running "$2" && deployment web "$2" 2 && running "$2" 'labels: {version: "2"}' ;;
  *) sed -n '2,/^set/s/^# \?//p' "$0" >&2; exit 2 ;;
esac
