format: 1
title: A pod that is resized before its application is submitted is never scheduled
cause: Task.SetTaskPod sends the new size whatever the task's state. The core rejects an ask of an unknown application, which fails the task for good.
affects: shim v1.8.0 to v1.9.0
shim: true
shows:
  - 'pods-*, once the core has rejected it'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: p1, app: job, queue: root.a, size: {memory: 1}}
  - {op: resize, key: p1, size: {memory: 2}}
  - {op: schedule, cycles: 3}
