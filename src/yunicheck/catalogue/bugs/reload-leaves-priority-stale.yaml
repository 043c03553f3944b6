format: 1
title: A new priority offset or fence does not count for asks that are already waiting
cause: Queue.UpdateQueueProperties sets them, but does not pass the queue's new priority up to its parent, which keeps each child's.
function: Queue.UpdateQueueProperties
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shows:
  - 'order: queue served against priority'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              queues:
                - name: q
                  queues:
                    - {name: a}
                - {name: b}
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.p.q.a}
  - {op: add-app, app: app2, queue: root.p.b}
  - {op: ask, app: app1, key: k1, size: {memory: 1}, priority: 5}
  - {op: ask, app: app2, key: k2, size: {memory: 1}, priority: 5}
  - op: reload
    config:
      partitions:
        - name: default
          queues:
            - name: root
              submitacl: '*'
              queues:
                - name: p
                  queues:
                    - name: q
                      queues:
                        - {name: a, properties: {priority.policy: fence}}
  - {op: schedule}
