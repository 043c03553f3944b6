format: 1
shows:
  - 'leaks: user tracker, never charged, left over'
inspect:
  - leaks
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.a, user: user3}
  - {op: add-app, app: app2, queue: root.a, user: user1}
  - {op: ask, app: app2, key: k1, size: {memory: 1}}
  - {op: ask, app: app1, key: k2, size: {memory: 1}}
  - {op: schedule, cycles: 2}
  - {op: remove-app, app: app1}
  - {op: release, key: k1}
  - {op: advance, seconds: 31}
  - {op: advance, seconds: 346200}
