package jerboa.client;

import io.grpc.Status;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import jerboa.v1.Patch;
import jerboa.v1.SetInstanceRequest;
import jerboa.v1.UpdateInstanceRequest;

/**
 * One copy of a map with its own doors. The client keeps its patches, and sends them again to a
 * server that lacks them. A query on it sees every change made before its flush, or fails.
 */
public final class Instance {
  record Name(String map, String instance) {}

  /** As of one flush. The step is from the revision before, or null. */
  record Version(
      String route, boolean deleted, SetInstanceRequest whole, UpdateInstanceRequest step) {}

  /** On the last revision that the server took or refused. */
  record Verdict(long revision, Status status) {}

  final Name name;
  volatile Version latest;
  volatile Verdict verdict = new Verdict(0, Status.OK);

  // The client's own thread's.
  long held; // The revision that the server is believed to have.
  int sending; // Changes in flight.

  // The game's.
  private final Consumer<Instance> onChange;
  private final Map<String, Patch> patches = new LinkedHashMap<>(); // Bottom first.
  private final Set<String> touched = new HashSet<>();
  private long revision;
  private String route;
  private Duration idle;
  private boolean changed;
  private boolean replaced; // No step leads to this revision.
  private boolean deleted;

  Instance(Name name, long revision, Consumer<Instance> onChange) {
    this.name = name;
    this.revision = revision;
    this.onChange = onChange;
  }

  /** Lays patches on top, each in place of any with its id. */
  public void add(Patch... added) {
    for (Patch patch : added) {
      remove(patch.getId());
      patches.put(patch.getId(), patch);
    }
  }

  /** Takes patches away. */
  public void remove(String... ids) {
    change();
    for (String id : ids) {
      patches.remove(id);
      touched.add(id);
    }
  }

  /** Ends the instance, which then takes no more changes. */
  public void delete() {
    if (!deleted) {
      change();
      deleted = true;
    }
  }

  /** The one that has the latest change. All changes between two flushes share one. */
  public long revision() {
    return revision;
  }

  /**
   * OK once the server has taken the latest change, and UNAVAILABLE until then. Otherwise it is the
   * server's refusal, which queries on the instance get too until its cause is mended.
   */
  public Status status() {
    Verdict last = verdict;
    return last.revision() == revision
        ? last.status()
        : Status.UNAVAILABLE.withDescription("the server has not yet taken the latest change");
  }

  void reset(String newRoute, Duration newIdle) {
    route = newRoute;
    idle = newIdle;
    patches.clear();
    replaced = true;
    deleted = false;
    change();
  }

  Version publish() {
    var whole = SetInstanceRequest.newBuilder().setMap(name.map()).setInstance(name.instance());
    whole.setRevision(revision).setIdleSeconds(idle.toMillis() / 1e3);
    whole.addAllPatches(patches.values());
    var step = UpdateInstanceRequest.newBuilder().setMap(name.map()).setInstance(name.instance());
    step.setRevision(revision).addAllRemove(touched);
    patches.values().stream().filter(each -> touched.contains(each.getId())).forEach(step::addAdd);
    latest = new Version(route, deleted, whole.build(), replaced ? null : step.build());
    touched.clear();
    changed = false;
    replaced = false;
    return latest;
  }

  private void change() {
    if (deleted) {
      throw new IllegalStateException("the instance has been deleted");
    }
    if (!changed) {
      changed = true;
      revision++;
      onChange.accept(this);
    }
  }
}
