format: 1
shows:
  - 'counters: queue starting count too high under an application limit'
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
  - {op: release, key: ph1}
  - {op: advance, seconds: 31}
