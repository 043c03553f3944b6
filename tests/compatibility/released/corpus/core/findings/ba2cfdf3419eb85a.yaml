format: 1
shows:
  - 'counters: partition reservation count too high after release of a reserved ask'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.a, user: user1}
  - {op: add-node, node: n2, capacity: {memory: 4}}
  - {op: ask, app: app1, key: k1, size: {memory: 4}}
  - {op: recover, app: app1, key: k2, size: {memory: 1}, node: n2}
  - {op: advance, seconds: 3}
  - {op: schedule}
  - {op: release, key: k1, reason: stopped}
