format: 1
title: A longer quota preemption delay is ignored if the same reload raises one type and lowers another
cause: Queue.setPreemptionTime moves the start time only if the maximum is equal, lower or higher as a whole.
root-cause: The delay of quota preemption starts from how the maximum changed, not from the usage
function: Queue.setPreemptionTime
harm: wrong-decision
affects: v1.9.0
shows:
  - 'preemption-useful: quota preemption before its delay'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              resources: {max: {memory: 5, gpu: 6}}
              queues:
                - {name: b}
steps:
  - {op: add-node, node: n1, capacity: {gpu: 1}}
  - {op: add-app, app: app1, queue: root.p.b}
  - {op: recover, app: app1, key: k1, size: {memory: 3, gpu: 3}, node: n1}
  - {op: recover, app: app1, key: k2, size: {memory: 1, gpu: 1}, node: n1}
  - op: reload
    config:
      partitions:
        - name: default
          queues:
            - name: root
              submitacl: '*'
              queues:
                - {name: p, resources: {max: {memory: 4, gpu: 3}}, properties: {quota.preemption.delay: 5s}}
  - {op: advance, seconds: 6}
  - op: reload
    config:
      partitions:
        - name: default
          preemption: {quotapreemptionenabled: true}
          queues:
            - name: root
              submitacl: '*'
              queues:
                - name: p
                  resources: {max: {memory: 3, gpu: 6}}
                  properties: {quota.preemption.delay: 10s}
                  queues:
                    - {name: b}
  - {op: schedule}
