format: 1
shows:
  - 'leaks: user tracker, never charged, left over'
inspect:
  - leaks
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.b}
  - {op: ask, app: app1, key: k1, size: {memory: 1}}
  - {op: refuse, key: k1, node: n1}
  - {op: schedule}
  - {op: release, key: k1}
  - {op: advance, seconds: 31}
  - {op: advance, seconds: 346200}
