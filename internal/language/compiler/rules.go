package compiler

// A rule reads a compilation and reports what it finds. It changes nothing.
type rule func(*compilation)

// rules are run in this order, which, but for checkTrust, decides only the order of the diagnostics of one place.
var rules = []rule{
	checkExpressions,

	checkSettings,
	checkSSO,
	checkModels,
	checkConnections,
	checkServers,
	checkWorkspaces,

	checkToolNames,
	checkGoTools,
	checkTransports,
	checkRequests,
	checkCommands,
	checkQueries,
	checkOutcomes,
	checkWrites,
	checkWriteChecks,
	checkTrustKeys,

	checkPolicy,
	checkPolicyArguments,

	checkWorkflows,
	checkAudiences,
	checkFileOrder,
	checkReachability,
	checkActions,
	checkResults,
	checkIdentifiers,
	checkLoops,
	checkBranches,
	checkTimes,
	checkModelChoices,
	checkAgents,
	checkModifiers,
	checkAssignments,
	checkExistingWrites,
	checkShortcuts,

	checkTriggers,
	checkWebhooks,
	checkSchedules,
	checkTriggerTargets,
	checkMail,
	checkViews,

	checkUncheckedWrites,
	checkCalls,
	checkArguments,
	checkChildren,

	checkMocks,
	checkCases,

	checkTrust, // comes last, since it follows values only through a project without faults
}
