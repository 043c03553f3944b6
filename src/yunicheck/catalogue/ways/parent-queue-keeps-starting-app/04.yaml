format: 1
shows:
  - 'counters: queue starting count too high'
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-app, app: app1, queue: root.b, user: user1, gang: {size: {memory: 1}, timeout: 20}}
  - {op: ask, app: app1, key: ph1, size: {memory: 2}, task-group: workers, placeholder: true}
  - {op: schedule}
  - {op: advance, seconds: 21}
  - {op: recover, app: app1, key: k1, size: {memory: 1}, node: n1}
  - {op: release, key: k1}
  - {op: remove-node, node: n1}
