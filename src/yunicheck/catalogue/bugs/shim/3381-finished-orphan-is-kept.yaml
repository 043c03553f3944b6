format: 1
title: A foreign pod that finishes while its node is away stays in the cache, and is booked when the node returns
jira: YUNIKORN-3381
cause: Context.updateForeignPod skips a terminated pod that is orphaned, and so leaves its running version among the orphans.
function: Context.updateForeignPod
harm: lost-capacity
affects: shim v1.8.0 to v1.9.0
shim: true
shows:
  - 'pods-agree: foreign pod in the shim''s cache left over when finished, once its node has been away'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: foreign, key: f1, node: n1, size: {memory: 1}}
  - {op: remove-node, node: n1}
  - {op: finish-pod, key: f1}
