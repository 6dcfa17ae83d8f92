// Preloaded into a process of root's, which no permission stops, it makes that process nobody's.
if (process.getuid() === 0) {
  process.setgroups([]);
  process.setgid(65534);
  process.setuid(65534);
}
