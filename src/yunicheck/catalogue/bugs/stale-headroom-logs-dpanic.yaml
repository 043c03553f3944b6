format: 1
title: A queue that fills, or whose maximum falls, after the cycle read its headroom gives a DPanic
see-also: [YUNIKORN-2171]
cause: Queue.TryAllocate reads the headroom once, and Application.tryNode takes a later failure of TryIncAllocatedResource to be impossible. It does undo the placement, so only a development build dies.
function: Application.tryNode
harm: cosmetic
affects: v1.6.0 to v1.9.0
shows:
  - 'no-crash: DPanic in objects.(*Application).tryNode < objects.(*Application).tryNodes.func1, in a race of cycle and recover'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, resources: {max: {memory: 2}}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-app, app: job, queue: root.a}
  - {op: ask, app: job, key: k1, size: {memory: 1}}
  - {op: add-app, app: other, queue: root.a}
  - {op: pause, goroutine: cycle, function: Application.tryAllocate}
  - {op: schedule}
  - {op: recover, app: other, key: k2, size: {memory: 2}, node: n1}
  - {op: resume}
