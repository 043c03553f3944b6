format: 1
title: A pod that goes while its node registers comes back in the shim, for ever
cause: Context.updateNodeInternal lists the orphans to adopt, gives up its lock until the core has answered, and then adopts them as they were.
function: Context.updateNodeInternal
harm: lost-capacity
affects: shim v1.8.0 to v1.9.0
shim: true
shows:
  - 'pods-agree: pod in the shim''s cache left over when deleted, once its node has been away'
steps:
  - {op: add-pod, key: p1, app: job, queue: root.a, size: {memory: 1}, node: n1}
  - {op: hold-rm}
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: delete-pod, key: p1}
  - {op: resume-rm}
