format: 1
title: An ask sent twice is listed once
jira: YUNIKORN-2895
cause: 'Only suspected: partition.UpdateAllocation finds the existing key, so no second entry is made.'
affects: no release
shim: true
shows:
  - 'sorted-requests: sorted requests duplicate after repeat of an allocation'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: job, queue: root.a}
  - {op: ask, app: job, key: k1, size: {memory: 1}}
  - {op: schedule}
  - {op: ask, app: job, key: k1, size: {memory: 1}}
