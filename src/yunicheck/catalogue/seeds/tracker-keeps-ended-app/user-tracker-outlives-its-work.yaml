format: 1
shows:
  - 'leaks: user tracker left over'
inspect:
  - leaks
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.a, user: user1}
  - {op: recover, app: app1, key: k1, size: {memory: 1}, node: n1}
  - {op: ask, app: app1, key: k2, size: {memory: 1}}
  - {op: release, key: k1}
  - {op: release, key: k2}
  - {op: advance, seconds: 31}
  - {op: advance, seconds: 346200}
