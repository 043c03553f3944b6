format: 1
shows:
  - 'counters: queue starting count too high'
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-node, node: spare, capacity: {memory: 1}}
  - {op: add-app, app: low, queue: root.b}
  - {op: add-app, app: job, queue: root.a}
  - {op: recover, app: low, key: v1, size: {memory: 1}, node: n1}
  - {op: ask, app: job, key: k2, size: {memory: 2}}
  - {op: advance, seconds: 3}
  - {op: schedule}
  - {op: release, key: k2}
  - {op: advance, seconds: 31}
