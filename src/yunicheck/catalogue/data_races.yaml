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
