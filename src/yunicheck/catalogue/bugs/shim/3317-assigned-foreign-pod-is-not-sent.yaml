format: 1
title: A foreign pod that is assigned after it was created takes no room in the core
jira: YUNIKORN-3317
cause: Context.updateForeignPod sends a pod only if there is no old version or its size changed, and an assignment is neither.
function: Context.updateForeignPod
harm: wrong-decision
affects: shim v1.8.0
shim: true
shows:
  - 'pods-agree: foreign pod in the core missing'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: f1, size: {memory: 1}}
  - {op: assign-pod, key: f1, node: n1}
