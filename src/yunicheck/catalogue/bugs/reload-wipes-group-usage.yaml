format: 1
title: Removing a group's limit from one queue wipes its usage in the queues above
cause: QueueTracker.decreaseTrackedResourceUsageDownwards clears every ancestor, whatever other queues contributed.
function: QueueTracker.decreaseTrackedResourceUsageDownwards
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shows:
  - 'tracker-usage: group tracked too low after reload'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              queues:
                - {name: a, limits: [{limit: generated, groups: [group2], maxresources: {memory: 3}}]}
            - name: q
              queues:
                - {name: c, limits: [{limit: generated, groups: [group2], maxresources: {memory: 6}}]}
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.q.c, user: user1, groups: [group1, group2]}
  - {op: recover, app: app1, key: k1, size: {memory: 1}, node: n1}
  - op: reload
    config:
      partitions:
        - name: default
          queues:
            - name: root
              submitacl: '*'
              queues:
                - name: q
                  queues:
                    - {name: c, limits: [{limit: generated, groups: [group2], maxresources: {memory: 6}}]}
