format: 1
shows:
  - 'gangs: soft gang runs short, with a placeholder released'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, resources: {guaranteed: {memory: 2}}}
            - {name: b}
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-pod, key: p1, size: {memory: 1}, app: app1, queue: root.b, gang: {size: {memory: 2}, members: 2}}
  - {op: schedule, cycles: 3}
  - {op: add-pod, key: p2, size: {memory: 1}, app: app2, queue: root.a}
  - {op: advance, seconds: 31}
  - {op: schedule, cycles: 6}
