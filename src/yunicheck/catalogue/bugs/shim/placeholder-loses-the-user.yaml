format: 1
title: After a restart, an application whose oldest pod is a placeholder belongs to another user
cause: newPlaceholder does not copy the user.info annotation, and getAppMetadata takes the user from the first pod that it sees.
function: newPlaceholder
harm: wrong-decision
affects: shim v1.8.0 to v1.9.0
shim: true
shows:
  - 'restart-keeps-state: user changed'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: p1, app: job, queue: root.a, size: {memory: 1}, gang: {size: {memory: 1}}}
  - {op: schedule, cycles: 5}
  - {op: finish-pod, key: p1}
  - {op: restart}
  - {op: schedule, cycles: 4}
