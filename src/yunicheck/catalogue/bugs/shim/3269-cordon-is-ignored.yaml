format: 1
title: The core keeps scheduling on a cordoned node
jira: YUNIKORN-3269
cause: Context.updateNodeInternal enables every new node, and for a known one looks only at its capacity.
function: Context.updateNodeInternal
harm: wrong-decision
affects: shim v1.8.0
shim: true
shows:
  - 'node-capacity-agrees: cordon in the core missing'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: drain-node, node: n1}
