format: 1
shows:
  - 'preemption-due: preemptor behind a reservation waits for an hour'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              queues:
                - {name: b}
            - name: q
              queues:
                - {name: c, resources: {guaranteed: {memory: 2}}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-app, app: app1, queue: root.q.c, user: user1}
  - {op: add-app, app: app2, queue: root.p.b, user: user1}
  - {op: foreign, key: f1, node: n1, size: {memory: 1}}
  - {op: ask, app: app2, key: k1, size: {memory: 1}}
  - {op: ask, app: app2, key: k2, size: {memory: 1}}
  - {op: advance, seconds: 3}
  - {op: ask, app: app1, key: k3, size: {memory: 1}}
  - {op: schedule, cycles: 2}
  - {op: advance, seconds: 3601}
  - {op: schedule, cycles: 3}
