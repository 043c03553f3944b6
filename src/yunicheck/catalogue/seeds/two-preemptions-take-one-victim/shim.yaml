format: 1
shows:
  - 'rm-view: second release preempted, then preempted, in a race of spawned goroutine'
config:
  partitions:
    - name: default
      preemption: {quotapreemptionenabled: true}
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              queues:
                - name: q
                  resources: {guaranteed: {memory: 4}}
                  queues:
                    - {name: b}
                - name: r
                  queues:
                    - {name: a, resources: {max: {memory: 1}}, properties: {quota.preemption.delay: 2s}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-pod, key: p1, size: {memory: 1}, app: app1, queue: root.p.r.a, user: user1, node: n1, grace: 2}
  - {op: add-pod, key: p2, size: {memory: 1}, app: app1, user: user1, node: n1}
  - {op: add-pod, key: p3, size: {memory: 2}, app: app2, queue: root.p.q.b, user: user1}
  - {op: schedule, cycles: 3}
  - {op: advance, seconds: 31}
  - {op: pause, goroutine: spawned, function: Queue.GetApplication}
  - {op: schedule}
  - {op: resume}
