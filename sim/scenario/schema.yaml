# The scenario format for editors. json_schema.cpp adds the views' fields and the invariants' names, and
# tests/sim/schema_test.cpp holds it to the loader.
anchors:
  - &closed {type: object, additionalProperties: false}
  - &text {type: string}
  - &flag {type: boolean}
  - &texts {type: array, items: *text}
  - &labels {type: object, additionalProperties: *text}
  - &count {type: integer, minimum: 0}
  - &duration {type: [string, integer], pattern: '^[-+]?(([0-9]*[.]?[0-9]*(ns|us|µs|μs|ms|s|m|h))+|0)$', examples: [30s]}
  - &name {<<: *text, description: What reports call this step.}
  - &retry {<<: *duration, description: Tries the step again until it succeeds or this time is up.}
  - &refused {type: object, description: A pattern for the API's Status; the request must fail so.}
  - &component {<<: *text, examples: [scheduler, controller-manager, kubelet/n1, node/n1, driver/NAME, devicePlugin/RESOURCE]}
  - &nodes {<<: *texts, description: The nodes that it runs on (default all).}
  - &running {<<: *flag, description: "false: not started until a start step."}
  - &counted
    after: {<<: *count, description: Lets this many occasions pass first.}
    times: {<<: *count, description: How many occasions it strikes.}
    clear: {<<: *flag, description: Ends the subject's faults.}

$schema: http://json-schema.org/draft-07/schema#
title: fauxlet scenario
<<: *closed
required: [apiVersion, kind, steps]
properties:
  apiVersion: {enum: [fauxlet/v1]}
  kind: {enum: [Scenario]}
  name: {<<: *text, description: For reports; defaults to the file's name.}
  description: *text
  seed: {<<: *count, description: "The seed, unless --seed gives one."}
  clock: {enum: [virtual, wall], description: "The clock of outside programs and commands, unless --clock gives one."}
  include: {type: [string, array], items: *text, description: Scenarios whose settings and steps come first.}
  chaos:
    anyOf:
      - {<<: *flag, description: "false: --chaos and --every-fault add no faults to this scenario."}
      - <<: *closed
        properties:
          ignore:
            type: array
            description: The parts of the end state that faults may change; * is a wildcard.
            items: {<<: *closed, required: [kind], properties: {kind: *text, name: *text, field: *text}}
  cluster:
    <<: *closed
    properties:
      kubernetes: {enum: ["1.33", "1.34", "1.35", "1.36", "1.37"], default: "1.34"}
      runtimeConfig: {type: object, additionalProperties: *flag, description: "Optional API versions, such as resource.k8s.io/v1beta1."}
      featureGates: {type: object, additionalProperties: *flag}
      runtime: {$ref: "#/definitions/runtime"}
      absentImages: {<<: *texts, description: Images that cannot be pulled until a push step; * is a wildcard.}
      claimAdmission: {enum: [none, live, cached], description: Whether kubelets refuse a pod whose claim is not reserved for it.}
      nodes:
        anyOf:
          - {<<: *count, maximum: 10000, description: "That many nodes: n1, n2, …"}
          - {type: array, items: {$ref: "#/definitions/node"}}
  drivers: {type: array, items: {$ref: "#/definitions/driver"}, description: Scripted DRA drivers.}
  devicePlugins: {type: array, items: {$ref: "#/definitions/devicePlugin"}, description: Scripted device plugins.}
  csiDrivers: {type: array, items: {$ref: "#/definitions/csiDriver"}, description: Scripted CSI drivers.}
  programs:
    type: object
    description: What the containers of an image run; * is a wildcard.
    additionalProperties: {$ref: "#/definitions/program"}
  violates: {type: array, description: Invariants that this scenario breaks on purpose.}
  allows:
    type: array
    description: "Findings and notes that this scenario accepts: NAME, or NAME: TEXT for those whose message holds the text."
  always: {type: array, items: {type: object}, description: Expectations that must hold at every moment.}
  steps: {type: array, maxItems: 100000, items: {$ref: "#/definitions/step"}}

definitions:
  node:
    <<: *closed
    required: [name]
    properties:
      name: *text
      count: {<<: *count, maximum: 10000, description: "That many nodes: NAME-1, NAME-2, …"}
      labels: *labels
      taints: {type: array, items: {type: object, required: [key, effect]}}
      cpus: {type: integer, minimum: 1, maximum: 8192, default: 8}
      memory: {type: [string, number], default: 32Gi}
      maxPods: {<<: *count, maximum: 1000000, default: 110}
      kernel: {<<: *text, default: 6.1.0}
      files: {<<: *labels, description: Texts by path on the node's disk.}
      filesFrom: {<<: *labels, description: "Folders and files of this machine, by their path on the node."}
      disks: {$ref: "#/definitions/disks"}
      runtime: {$ref: "#/definitions/runtime"}
      topology:
        <<: *closed
        properties:
          sockets: &parts {type: integer, minimum: 1, maximum: 1024}
          numaNodes: *parts
          cores: {<<: *parts, description: In each socket.}
          threads: {<<: *parts, description: In each core.}
  runtime:
    <<: *closed
    description: The container runtime's settings. A node's go before the cluster's.
    properties:
      cdi: {<<: *flag, description: "false: CDI devices are passed over in silence."}
      cdiSpecDirs: {<<: *texts, default: [/etc/cdi, /var/run/cdi], description: In rising priority.}
      cdiVersion: {enum: [0.3.0, 0.4.0, 0.5.0, 0.6.0, 0.7.0, 0.8.0, 1.0.0, 1.1.0], description: The newest spec version that it knows.}
      nri: {<<: *flag, description: "false: there is no socket for NRI plugins."}
  disks:
    type: array
    items:
      <<: *closed
      required: [name]
      properties: {name: *text, size: {type: [string, number]}, filesystem: *text, readOnly: *flag, failing: *flag}
  driver:
    <<: *closed
    required: [name]
    properties:
      name: *text
      nodes: *nodes
      running: *running
      devices:
        anyOf:
          - {<<: *count, maximum: 128, description: "That many devices: dev-0, dev-1, …"}
          - {type: array, items: {type: object}, description: Devices as in a ResourceSlice.}
      cdiDevices: {<<: *texts, default: ["{driver}/device={device}"], description: The IDs returned for each device.}
      edits: {type: object, description: The CDI containerEdits written for each ID.}
      writeSpec: {<<: *flag, description: "false: no CDI spec is written."}
      rewriteSpec: {<<: *flag, description: "false: a checkpointed claim is answered without writing its spec again."}
      exclusive: {<<: *flag, description: A device that is still prepared for another claim is refused.}
      republish: {<<: *flag, description: A slice that was deleted is put back after 30 s.}
      nri: {<<: *flag, description: "true: it is an NRI plugin too, which gives every container the variable NRI_PLUGIN."}
      nriError: {<<: *text, description: Its NRI plugin refuses every container with this text.}
      requestNames: {<<: *flag, description: "false: devices are returned without their request's name."}
      api: {enum: [v1, v1beta1]}
      healthFolder: &health {<<: *text, description: A folder on the node; a file in it makes the device of its name unhealthy.}
  devicePlugin:
    <<: *closed
    required: [resource, devices]
    properties:
      resource: {<<: *text, examples: [example.com/fpga]}
      devices: {<<: *count, maximum: 10000}
      healthFolder: *health
      nodes: *nodes
      running: *running
  csiDriver:
    <<: *closed
    required: [name]
    properties:
      name: {<<: *text, examples: [disk.example.com], description: Also the name of its StorageClass.}
      local: {type: boolean, default: true, description: Each volume can be reached from one node only.}
      attach: {type: boolean, default: false, description: A volume needs a VolumeAttachment.}
      stage: {type: boolean, default: true, description: A volume is staged before it is published.}
      capacity: {type: [string, number], description: "Of each node, for local volumes."}
      maxVolumes: {type: integer, minimum: 1, description: Of each node.}
      nodes: *nodes
      running: *running
  program:
    <<: *closed
    properties:
      builtin: {<<: *text, description: Code that is linked into fauxlet.}
      exec: {<<: *text, description: "An executable of this machine, or a folder of them."}
      host: {enum: [true], description: The container's own command runs with this machine's commands.}
      exits:
        description: The image stays inert, and its containers end by themselves. With false they never do, even in a Helm hook.
        anyOf: [*flag, {<<: *closed, properties: {code: {<<: *count, maximum: 255}, after: *duration}}]
      root: {<<: *text, description: A folder of this machine that holds the files of the image at their paths.}
      user: {type: [string, integer], description: "The image's USER, as its Dockerfile has it."}
      name: {<<: *text, description: For crash steps and faults.}
      entrypoint: {<<: *texts, description: What runs the args of a container without a command.}
      env: {<<: *labels, description: The image's own variables.}
      mounts:
        type: object
        description: Files and folders of this machine, by their path in the container.
        additionalProperties:
          anyOf: [*text, {<<: *closed, required: [path], properties: {path: *text, writable: *flag}}]
  views:
    <<: *closed
    description: One view and a pattern.
    properties:
      object: {description: API objects of the pattern's kind., required: [kind]}
      claim: {description: ResourceClaims.}
      container: {description: Containers and init containers.}
      daemonSet: {description: DaemonSets and their live pods.}
      event: {description: Events.}
      call: {description: Calls from a kubelet to a plugin.}
      file: {description: Regular files on nodes.}
      metric: {description: Samples at /metrics of running pods.}
      podResources: {description: Containers as their kubelet's pod resources API lists them.}
      outcome: {description: Facts of the end state.}
  fault:
    anyOf:
      - <<: *closed
        required: [driver]
        properties:
          <<: *counted
          driver: *text
          method: {enum: [NodePrepareResources, NodeUnprepareResources, Allocate, Register, NodeGetInfo, NodeStageVolume,
                          NodeUnstageVolume, NodePublishVolume, NodeUnpublishVolume, CreateVolume, DeleteVolume,
                          ControllerPublishVolume, ControllerUnpublishVolume]}
          node: *text
          error: {<<: *text, description: The call fails.}
          claimError: {<<: *text, description: Each claim fails.}
          omit: {<<: *flag, description: The reply is empty.}
          delay: *duration
      - <<: *closed
        required: [api]
        properties:
          <<: *counted
          api: {<<: *text, description: The component whose requests go wrong.}
          verb: {enum: [get, list, watch, create, update, patch, delete, deletecollection, write]}
          resource: *text
          object: &object {<<: *text, description: "NAME or NAMESPACE/NAME; * is a wildcard."}
          error: *text
          conflict: *flag
          lostReply: *flag
          crash: *flag
          reboot: *flag
          delay: *duration
      - <<: *closed
        required: [watch]
        properties:
          <<: *counted
          watch: {<<: *text, description: The component whose watches go wrong.}
          resource: *text
          object: *object
          delay: *duration
          cut: {<<: *flag, description: "The watch hears nothing more, ends after the delay, and must list again."}
          behind: {type: integer, minimum: 1, description: The next list that accepts any version lacks this many changes.}
      - <<: *closed
        required: [write]
        properties: {<<: *counted, write: *text, node: *text, error: *text}
      - <<: *closed
        required: [image]
        properties: {<<: *counted, image: *text, node: *text, error: *text}
  step:
    anyOf:
      - <<: *closed
        required: [apply]
        properties:
          apply: {type: [string, object, array], description: "An object, a list of them, or the path of a file or folder."}
          name: *name
          refused: *refused
          within: *retry
      - <<: *closed
        required: [expect]
        properties:
          expect: {$ref: "#/definitions/views"}
          name: *name
          count: &matches
            description: Exactly this many documents match, or at most so many (default at least one).
            anyOf: [*count, {<<: *closed, required: [atMost], properties: {atMost: *count}}]
          within: {<<: *duration, default: 3m, description: It must come to hold this soon.}
          for: {<<: *duration, description: It must then keep holding this long.}
      - <<: *closed
        required: [patch]
        properties:
          patch: {type: object, required: [kind, metadata], description: Part of an object.}
          name: *name
          subresource: {<<: *text, examples: [status, scale]}
          type: {enum: [merge, strategic]}
          refused: *refused
          within: *retry
      - <<: *closed
        required: [delete]
        properties:
          delete:
            anyOf:
              - {<<: *text, description: KIND/NAME or KIND/NAMESPACE/NAME. Does not wait.}
              - {<<: *closed, properties: {kind: *text, namespace: *text, labels: *labels}}
          name: *name
          labels: *labels
          gracePeriod: {type: integer, description: In seconds.}
          cascade: {enum: [background, foreground, orphan]}
          refused: *refused
          within: *retry
      - <<: *closed
        required: [wait]
        properties:
          wait: {type: [string, integer], examples: [30s, settled]}
          name: *name
          until: {$ref: "#/definitions/views"}
          count: *matches
      - <<: *closed
        required: [exit]
        properties:
          exit:
            <<: *closed
            description: Ends a container's process.
            properties:
              {pod: *text, labels: *labels, namespace: *text, node: *text, container: *text, code: {<<: *count, maximum: 255}}
          name: *name
          within: *retry
      - {<<: *closed, required: [stop], properties: {stop: *component, name: *name}}
      - {<<: *closed, required: [start], properties: {start: *component, name: *name, within: *retry}}
      - {<<: *closed, required: [restart], properties: {restart: *component, name: *name, within: *retry}}
      - {<<: *closed, required: [crash], properties: {crash: *component, name: *name}}
      - {<<: *closed, required: [push], properties: {push: {<<: *text, description: One of cluster.absentImages.}, name: *name}}
      - {<<: *closed, required: [fault], properties: {fault: {$ref: "#/definitions/fault"}, name: *name}}
      - <<: *closed
        required: [node]
        properties:
          node:
            <<: *closed
            required: [name]
            properties:
              name: *text
              files: {type: object, additionalProperties: {type: [string, "null"]}, description: null removes a file.}
              kernel: {<<: *text, description: Of the next boot.}
              disks: {$ref: "#/definitions/disks"}
          name: *name
      - <<: *closed
        required: [run]
        properties:
          run: {<<: *text, description: "A shell command, with KUBECONFIG set; it must exit 0."}
          name: *name
          output: {description: A pattern for its standard output.}
          timeout: {<<: *duration, default: 10m}
          within: *retry
      - <<: *closed
        required: [helm]
        properties:
          helm:
            anyOf:
              - {<<: *text, description: The path of a chart.}
              - <<: *closed
                required: [chart]
                properties:
                  chart: {<<: *text, description: The path or URL of a chart.}
                  release: {<<: *text, description: Defaults to the chart's name.}
                  namespace: {<<: *text, default: default}
                  values: {type: [object, string, array], description: "A map, the path of a file, or a list of those."}
          name: *name
          args: {<<: *texts, description: Added to helm's.}
          ready: {<<: *flag, description: "false: do not wait for its Deployments and DaemonSets."}
          timeout: {<<: *duration, default: 3m}
          within: *retry
      - <<: *closed
        required: [install]
        properties:
          install: {<<: *text, examples: [cert-manager, cpu-driver, lvm-operator, module-operator, openshift-scc]}
          name: *name
          args: {<<: *texts, description: Added to its main container's.}
          ready: {<<: *flag, description: "false: do not wait until it is ready."}
          within: *retry
