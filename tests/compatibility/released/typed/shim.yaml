# Every operation that only a shim has, with every field.
format: 1
steps:
  - {op: add-node, node: n1, capacity: {memory: 16Gi, vcore: 8}}
  - op: add-pod
    key: p1
    size: {memory: 1Gi}
    app: job
    queue: root.a
    user: ann
    groups: [dev]
    required-node: n1
    priority: 5
    task-group: w
    gang: {size: {memory: 2Gi}, members: 2, style: hard, timeout: 60}
    sidecar: {memory: 1Mi}
    init: {vcore: 100m}
    overhead: {memory: 2Mi}
  - {op: add-pod, key: f1, size: {memory: 1Gi}}
  - {op: add-pod, key: f2, size: {memory: 1Gi}, node: n1}
  - {op: assign-pod, key: f1, node: n1}
  - {op: tick}
  - {op: hold-events, kind: pods}
  - {op: finish-pod, key: f1}
  - {op: delete-pod, key: f2}
  - {op: deliver-event, kind: pods}
  - {op: resume-events, kind: pods}
  - {op: relist, kind: nodes}
  - {op: fail-bind, key: p1}
  - {op: hold-binds}
  - {op: resume-binds}
