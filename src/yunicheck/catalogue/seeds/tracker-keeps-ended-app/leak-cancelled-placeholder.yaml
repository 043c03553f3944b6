format: 1
shows:
  - 'leaks: user tracker left over'
inspect:
  - leaks
steps:
  - {op: add-app, app: app1, queue: root.a, user: user1}
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: ask, app: app1, key: ph1, size: {memory: 1}, task-group: workers, placeholder: true}
  - {op: ask, app: app1, key: k1, size: {memory: 2}, task-group: workers}
  - {op: schedule, cycles: 2}
  - {op: confirm, key: ph1}
  - {op: release, key: k1}
  - {op: advance, seconds: 31}
  - {op: advance, seconds: 346200}
