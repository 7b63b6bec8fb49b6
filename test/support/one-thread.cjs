// The embedded models start a thread for each core. Beside other tests, those threads spin while they wait for each
// other, and the work crawls. So here they find one core. .ci/package runs them on all.
require("node:os").availableParallelism = () => 1;
require("node:module").syncBuiltinESMExports();
