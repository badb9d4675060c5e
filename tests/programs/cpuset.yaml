apiVersion: fauxlet/v1
kind: Scenario
name: cpuset
description: A program finds in its cgroup and its affinity the CPUs that an NRI plugin gives it, and those that it is left with later.
cluster:
  featureGates: {DRAConsumableCapacity: true}
  nodes: [{name: n1, topology: {cores: 4}}]
programs:
  shell: {host: true}
steps:
  - install: cpu-driver
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: bystander}
      spec:
        containers:
          - &reporter
            name: main
            image: shell
            command: [sh, -c, "while echo $(cat /sys/fs/cgroup/cpuset.cpus.effective) $(nproc); do sleep 0.5; done"]
  - expect: {container: {pod: bystander, log: {$matches: "^0-3 4\n"}}}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: two}
        spec:
          devices:
            requests: [{name: cpus, exactly: {deviceClassName: dra.cpu, capacity: {requests: {dra.cpu/cpu: "2"}}}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: pinned}
        spec:
          resourceClaims: [{name: cpus, resourceClaimName: two}]
          containers: [{<<: *reporter, resources: {claims: [{name: cpus}]}}]
  - expect: {container: {pod: pinned, log: {$matches: "^0-1 2\n"}}}
  - expect: {container: {pod: bystander, log: {$matches: "2-3 2\n$"}}}
  - name: a command reaches the port of linked code
    run: curl -sS --noproxy '*' -m 20 -o /dev/null -w '%{http_code}' ${{ pod/pinned .status.hostIP }}:8080/healthz
    output: "200"
