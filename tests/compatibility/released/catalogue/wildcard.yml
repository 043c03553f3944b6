format: 1
jira: YUNIKORN-3380
shows: ['tracker-usage: * after release-all*']
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: job, queue: root.a}
  - {op: recover, app: job, key: k1, size: {memory: 1}, node: n1}
  - {op: ask, app: job, key: k2, size: {memory: 1}}
  - {op: release-all, app: job}
