format: 1
title: An application that joins a dynamic queue as the cleaner removes it is never scheduled
jira: YUNIKORN-3547
cause: Queue.RemoveQueue checks that the queue is empty, and unlinks it from its parent, without the partition's lock that AddApplication relies on to keep the cleaner out.
function: Queue.RemoveQueue
harm: hang
affects: v1.6.0 to v1.9.0
fixed: master
shows:
  - 'cross-references: application in its queue missing, in a race of timer and add-app'
config:
  partitions:
    - name: default
      placementrules:
        - {name: provided, create: true}
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a}
            - {name: b}
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-app, app: first, queue: root.new}
  - {op: remove-app, app: first}
  - {op: advance, seconds: 9}
  - {op: pause, goroutine: handler, function: Queue.AddApplication}
  - {op: add-app, app: job, queue: root.new}
  - {op: advance, seconds: 1}
  - {op: resume}
