format: 1
shows:
  - 'preemption-due: several victims beneath a parent that has its guarantee not taken, though enough alone'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              resources: {guaranteed: {memory: 3}}
              queues:
                - {name: a, resources: {guaranteed: {memory: 3}}}
                - {name: b}
steps:
  - {op: add-node, node: n1, capacity: {memory: 3}}
  - {op: add-app, app: app1, queue: root.p.a, user: user1}
  - {op: add-app, app: app2, queue: root.p.b, user: user1}
  - {op: ask, app: app1, key: k1, size: {memory: 1}}
  - {op: ask, app: app1, key: k2, size: {memory: 1}}
  - {op: schedule, cycles: 2}
  - {op: ask, app: app2, key: k3, size: {memory: 1}}
  - {op: schedule}
  - {op: recover, app: app2, key: k4, size: {memory: 1}, node: n1}
  - {op: ask, app: app1, key: k5, size: {memory: 1}, age: 31}
  - {op: schedule}
