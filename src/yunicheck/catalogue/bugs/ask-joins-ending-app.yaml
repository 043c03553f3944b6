format: 1
title: An ask that arrives while its ended application is put away stays pending on the queue
cause: moveTerminatedApp, on a goroutine of its own, takes the application's totals off the queue first, and the application out of the partition last. A handler can find it and add to it in between.
root-cause: An ended application is put away later, on a goroutine of its own
function: PartitionContext.moveTerminatedApp
harm: hang
affects: v1.6.0 to v1.9.0
shows:
  - 'ledgers: queue pending too high, in a race of spawned goroutine and ask'
steps:
  - {op: add-app, app: app1, queue: root.a, gang: {size: {memory: 1}, style: hard, timeout: 20}}
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: recover, app: app1, key: ph1, size: {memory: 2}, task-group: drivers, placeholder: true, node: n1}
  - {op: advance, seconds: 21}
  - {op: pause, goroutine: spawned, function: Application.GetPlaceholderResource}
  - {op: remove-node, node: n1}
  - {op: ask, app: app1, key: k1, size: {memory: 1}}
  - {op: resume}
