- name: rejected-app-is-stored-unlocked
  jira: YUNIKORN-3409
  title: A rejected application is stored without the partition's lock
  cause: >-
    PartitionContext.AddRejectedApplication creates and writes the map of rejected applications with no lock, while
    the REST handlers and the cleaner iterate over it. Go ends the process if it notices that. A reader that finds
    the application there may also see it half built.
  harm: crash
  affects: v1.6.0 to v1.9.0
  unlocked:
    - scheduler.(*PartitionContext).AddRejectedApplication
    - objects.NewApplication
    - objects.NewAppState
  against:
    - scheduler.(*PartitionContext).GetRejectedApplications
    - scheduler.(*PartitionContext).getRejectedAppsByState
    - scheduler.(*PartitionContext).getAppsState
    - scheduler.(*PartitionContext).cleanupExpiredApps
    - objects.(*Application).CurrentState
    - webservice.getApplicationDAO

- name: 3413-wildcard-limits-are-read-unlocked
  jira: YUNIKORN-3413
  title: A new tracker reads the wildcard limits without the manager's lock
  cause: >-
    newQueueTracker calls Manager.getUserWildCardLimitsConfig, which takes no lock, while a reload fills a new map of
    limits and puts it in place of the old one.
  harm: crash
  affects: v1.6.0 to v1.9.0
  unlocked:
    - ugm.(*Manager).getUserWildCardLimitsConfig
    - ugm.newQueueTracker
  against:
    - ugm.(*Manager).replaceLimitConfigs
    - ugm.(*Manager).internalProcessConfig
    - ugm.(*Manager).UpdateConfig

- name: preemption-fence-reads-usage-unlocked
  jira: YUNIKORN-3419
  title: Preemption reads a queue's usage without the queue's lock
  cause: >-
    Queue.findPreemptionFenceRoot reads allocatedResource directly, in the scheduling cycle, while a handler releases
    or recovers an allocation. The amounts are a map, so Go may end the process.
  harm: crash
  affects: v1.6.0 to v1.9.0
  unlocked:
    - objects.(*Queue).findPreemptionFenceRoot
  against:
    - objects.(*Queue).IncAllocatedResource
    - objects.(*Queue).TryIncAllocatedResource
    - objects.(*Queue).DecAllocatedResource
    # Up to v1.8.0 it reads the maximum in the same way.
    - objects.(*Queue).SetMaxResource
    - objects.(*Queue).setResources
    - objects.(*Queue).setResourcesFromConf

- name: refusal-reads-usage-unlocked
  jira: YUNIKORN-3419
  title: A queue that refuses an allocation reads its usage and maximum without its lock
  cause: >-
    Queue.TryIncAllocatedResource puts allocatedResource and maxResource into its error and its log line, outside the
    lock, while a handler changes them. The amounts are a map, so Go may end the process.
  harm: crash
  affects: v1.6.0 to v1.9.0
  unlocked:
    - objects.(*Queue).TryIncAllocatedResource
  against:
    - objects.(*Queue).IncAllocatedResource
    - objects.(*Queue).DecAllocatedResource
    - objects.(*Queue).SetMaxResource
    - objects.(*Queue).setResources
    - objects.(*Queue).setResourcesFromConf

- name: reload-unlinks-group-unlocked
  title: A reload that drops a group's limit changes a user's tracker without its lock
  cause: >-
    Manager.resetGroupEarlierUsage deletes from UserTracker.appGroupTrackers under the manager's lock alone, while the
    cycle, the handlers and the REST API use that map under the tracker's. Go ends the process if it notices that.
  harm: crash
  affects: v1.6.0 to v1.9.0
  unlocked:
    - ugm.(*Manager).resetGroupEarlierUsage
  against:
    - ugm.(*UserTracker).decreaseTrackedResource
    - ugm.(*UserTracker).hasGroupForApp
    - ugm.(*UserTracker).setGroupForApp
    - ugm.(*UserTracker).getGroupForApp
    - ugm.(*UserTracker).GetResourceUsageDAOInfo

- name: placeholder-counts-are-served-unlocked
  title: The REST API reads an application's placeholder counts without its lock
  cause: >-
    Application.GetAllPlaceholderData copies the list under the lock, but not the records in it, which
    getPlaceholderDAO reads afterwards. The answer may hold counts from different moments.
  harm: cosmetic
  affects: v1.6.0 to v1.9.0
  unlocked:
    - webservice.getPlaceholderDAO
  against:
    - objects.(*Application).addPlaceholderData
    - objects.(*Application).timeoutPlaceholderProcessing
    - objects.(*Application).removeAllocationInternal
    - objects.(*Application).RemoveAllAllocations
    - objects.(*Application).ReplaceAllocation

- name: event-capacities-are-read-unlocked
  title: Two reloads in a row race on the event system's capacities
  cause: >-
    Each reload starts a goroutine for EventSystemImpl.reloadConfig, which writes the two capacities under the lock
    and reads them back after releasing it.
  harm: cosmetic
  affects: v1.6.0 to v1.9.0
  unlocked:
    - events.(*EventSystemImpl).reloadConfig
  against:
    - events.(*EventSystemImpl).reloadConfig

- name: task-pod-is-read-unlocked
  jira: YUNIKORN-3376
  title: The shim's loop reads a task's pod while the informer replaces it
  cause: Task.checkPodMetadataBeforeScheduling reads the task's pod without the lock under which Task.SetTaskPod replaces it.
  harm: cosmetic
  affects: shim v1.8.0 to v1.9.0
  fixed: master
  unlocked:
    - cache.(*Task).checkPodMetadataBeforeScheduling
    - cache.(*Task).logIgnoredPodMetadata
  against:
    - cache.(*Task).SetTaskPod

- name: tasks-are-listed-unlocked
  title: The shim goes through an application's tasks without its lock
  cause: >-
    The loop, in skipReservationStage and AreAllTasksTerminated, and the maker of placeholders iterate over the map of
    tasks with no lock, while the informer adds to it. Go ends the process if it notices that. A task that is found
    there may also be seen half built.
  harm: crash
  affects: shim v1.8.0 to v1.9.0
  unlocked:
    - cache.(*Application).skipReservationStage
    - cache.(*Application).getNonTerminatedTaskAlias
    - cache.(*Application).getPlaceHolderTasks
    - cache.(*Task).GetTaskState
    - cache.(*Task).IsPlaceholder
  against:
    - cache.(*Application).addTask
    - cache.(*Application).removeTask
    - cache.createTaskInternal
    - cache.newTaskState

- name: emptied-application-is-removed-unlocked
  title: The shim drops an application that was emptied early without the context's lock
  cause: >-
    Application.flushReleaseableTasks calls Context.removeApplication on the dispatcher, which holds only the
    application's lock. Others use the map of applications meanwhile, and Go ends the process if it notices that.
  harm: crash
  affects: shim v1.9.0
  unlocked:
    - cache.(*Context).removeApplication
  against:
    - cache.(*Context).getApplication
    - cache.(*Context).GetAllApplications
    - cache.(*Context).addApplication
    - cache.(*Context).removeApplication

- name: node-lists-are-built-under-a-read-lock
  title: Predicates that run side by side race on the shim's lists of nodes
  cause: >-
    SchedulerCache.GetNodesInfo and its like build and store a list when it is first wanted. Their callers hold only
    the read lock, and preemption asks about several nodes at once.
  harm: wrong-decision
  affects: shim v1.8.0 to v1.9.0
  unlocked:
    - external.(*SchedulerCache).GetNodesInfo
    - external.(*SchedulerCache).GetNodesInfoPodsWith*
  against:
    - external.(*SchedulerCache).GetNodesInfo*
    - predicates.(*predicateManagerImpl).runPreFilterPlugin*
    - code outside YuniKorn
