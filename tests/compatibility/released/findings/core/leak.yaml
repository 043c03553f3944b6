format: 1
title: Release-all with an ask pending leaves the user charged
cause: Application.RemoveAllAllocations lowers the trackers only when nothing is pending, and then wipes its own totals.
shows:
  - 'tracker-usage: user tracked too high after release-all'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: job, queue: root.a}
  - {op: recover, app: job, key: k1, size: {memory: 1}, node: n1}
  - {op: ask, app: job, key: k2, size: {memory: 1}}
  - {op: release-all, app: job}
