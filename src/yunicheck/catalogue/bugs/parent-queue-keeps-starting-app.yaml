format: 1
title: An application that leaves before it runs keeps a slot of its parent queue's limit
cause: Queue.RemoveApplication deletes it from allocatingAcceptedApps in the leaf only.
function: Queue.RemoveApplication
harm: lost-capacity
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'counters: queue starting count too high under an application limit'
  - 'counters: queue starting count too high'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              maxapplications: 2
              queues:
                - {name: a, maxapplications: 2}
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.p.a, user: user1}
  - {op: ask, app: app1, key: ph1, size: {memory: 1}, task-group: workers, placeholder: true}
  - {op: schedule}
  - {op: remove-app, app: app1}
