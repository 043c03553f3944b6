format: 1
title: With three busy siblings, the queue with the larger share is served first
jira: YUNIKORN-3546
cause: sortQueue swaps the queues but not the slice of their fair maxima, so after a swap a queue is weighed against another's.
function: sortQueue
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'order: queue served against fair share'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, resources: {max: {memory: 10}}}
            - {name: b, resources: {max: {memory: 40}}}
            - {name: c, resources: {max: {memory: 10}}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 40}}
  - {op: add-app, app: ja, queue: root.a}
  - {op: add-app, app: jb, queue: root.b}
  - {op: add-app, app: jc, queue: root.c}
  - {op: recover, app: ja, key: a1, size: {memory: 6}, node: n1}
  - {op: recover, app: jb, key: b1, size: {memory: 2}, node: n1}
  - {op: recover, app: jc, key: c1, size: {memory: 2}, node: n1}
  - {op: ask, app: ja, key: a2, size: {memory: 1}}
  - {op: ask, app: jb, key: b2, size: {memory: 39}}
  - {op: ask, app: jc, key: c2, size: {memory: 1}}
  - {op: schedule}
