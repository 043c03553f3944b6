format: 1
title: A dynamic queue that a reload configures is still dynamic according to the events
cause: Queue.applyConf marks the queue as managed, and sends no event for that.
function: Queue.applyConf
harm: cosmetic
affects: v1.7.0 to v1.9.0
shows:
  - 'events: queue stale after reload'
inspect:
  - events
config:
  partitions:
    - name: default
      placementrules:
        - {name: provided, create: true}
      queues:
        - {name: root, submitacl: '*'}
steps:
  - {op: add-app, app: app1, queue: b, user: user1}
  - op: reload
    config:
      partitions:
        - name: default
          queues:
            - name: root
              submitacl: '*'
              queues:
                - {name: b}
