package jerboa.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.util.concurrent.FutureCallback;
import com.google.common.util.concurrent.Futures;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.Status.Code;
import io.grpc.stub.MetadataUtils;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import jerboa.client.Instance.Version;
import jerboa.v1.Answer;
import jerboa.v1.BatchRequest;
import jerboa.v1.BatchResponse;
import jerboa.v1.Change;
import jerboa.v1.Crowd;
import jerboa.v1.PathServiceGrpc;

/**
 * One batch, tried on the client's own thread until its queries are finished and its changes
 * settled. Batches may overtake each other, so each brings every change that its queries need and
 * is not known to have arrived. A change is safe to repeat.
 */
final class Delivery {
  /** What a client's deliveries share. */
  record Line(
      String address,
      ManagedChannel channel,
      String token,
      Duration deadline,
      int maxBatch,
      ScheduledExecutorService thread,
      Queue<PendingQuery> finished) {}

  /** A change in a batch. */
  private record Rider(Instance instance, Version version, Change change) {}

  private static final long MIN_BACKOFF = Duration.ofMillis(20).toNanos();
  private static final long MAX_BACKOFF = Duration.ofMillis(500).toNanos();
  // Half of what a server takes, which leaves room for crowds and changes.
  private static final int MAX_QUERY_BYTES = 2 << 20;
  // For a copy under another key, which no deletion will follow.
  private static final double COPY_IDLE_SECONDS = 600;
  private static final Set<Code> TRANSIENT =
      EnumSet.of(
          Code.UNAVAILABLE,
          Code.RESOURCE_EXHAUSTED,
          Code.DEADLINE_EXCEEDED,
          Code.CANCELLED,
          Code.ABORTED);

  private final Line line;
  private final String route;
  private final long deadline; // By System.nanoTime.
  private final List<PendingQuery> queries = new ArrayList<>();
  private final Map<Instance, Version> owed = new HashMap<>(); // Until judged, or outdated.
  private final CompletableFuture<Void> done = new CompletableFuture<>();
  private int bytes;
  private long backoff = MIN_BACKOFF;
  private String lastFailure = "";

  private Delivery(Line line, String route, long deadline, List<Delivery> all) {
    this.line = line;
    this.route = route;
    this.deadline = deadline;
    all.add(this);
  }

  /** Sees one flush through. */
  static CompletableFuture<Void> deliver(
      Line line, long deadline, List<PendingQuery> asked, Map<Instance, Version> changed) {
    List<Delivery> all = new ArrayList<>();
    Map<String, Delivery> filling = new HashMap<>();
    changed.forEach(
        (instance, version) ->
            filling
                .computeIfAbsent(version.route(), route -> new Delivery(line, route, deadline, all))
                .owed
                .put(instance, version));
    for (PendingQuery query : asked) {
      Delivery into = filling.get(query.route);
      int size = query.message.getSerializedSize();
      if (query.message.hasGetFlowField() || query.message.hasGetMap()) {
        into = new Delivery(line, query.route, deadline, all); // So as not to hold up the paths.
      } else if (into == null
          || into.queries.size() == line.maxBatch()
          || into.bytes + size > MAX_QUERY_BYTES) {
        into = new Delivery(line, query.route, deadline, all);
        filling.put(query.route, into);
      }
      into.queries.add(query);
      into.bytes += size;
    }
    all.forEach(Delivery::attempt);
    return CompletableFuture.allOf(
        all.stream().map(each -> each.done).toArray(CompletableFuture<?>[]::new));
  }

  /** Drops what needs no more trying, and gives whether anything is left. */
  private boolean prune() {
    queries.removeIf(query -> query.withdrawn);
    if (System.nanoTime() - deadline >= 0) {
      String late = "no answer from %s in %d ms%s";
      Status status =
          Status.DEADLINE_EXCEEDED.withDescription(
              late.formatted(line.address(), line.deadline().toMillis(), lastFailure));
      queries.forEach(query -> finish(query, status, Answer.getDefaultInstance()));
      queries.clear();
    }
    owed.entrySet()
        .removeIf(
            entry ->
                entry.getKey().latest != entry.getValue()
                    || entry.getKey().verdict.revision() == entry.getValue().whole().getRevision());
    if (queries.isEmpty() && owed.isEmpty()) {
      done.complete(null);
    }
    return !done.isDone();
  }

  private void attempt() {
    if (!prune()) {
      return;
    }
    Map<Instance, Status> refused = new HashMap<>();
    List<Rider> riders = riders(refused);
    queries.removeIf(query -> refuse(query, refused));
    if (riders.isEmpty() && queries.isEmpty()) {
      retryLater();
      return;
    }
    var request = BatchRequest.newBuilder();
    Map<String, Crowd> crowds = new HashMap<>();
    riders.forEach(rider -> request.addChanges(rider.change()));
    for (PendingQuery query : queries) {
      request.addQueries(query.message);
      if (query.crowd != null) {
        crowds.put(query.crowd.getId(), query.crowd);
      }
    }
    long left = queries.isEmpty() ? line.deadline().toNanos() : deadline - System.nanoTime();
    Futures.addCallback(
        PathServiceGrpc.newFutureStub(line.channel())
            .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers()))
            .withMaxInboundMessageSize(Integer.MAX_VALUE) // A flow field can pass 4 MiB.
            .withDeadlineAfter(left, NANOSECONDS)
            .batch(request.addAllCrowds(crowds.values()).build()),
        new FutureCallback<BatchResponse>() {
          @Override
          public void onSuccess(BatchResponse response) {
            boolean whole =
                response.getChangesCount() == riders.size()
                    && response.getAnswersCount() == queries.size();
            String old = "the server passed over part of a batch; it is older than this client";
            onReply(
                riders, whole ? Status.OK : Status.UNIMPLEMENTED.withDescription(old), response);
          }

          @Override
          public void onFailure(Throwable failure) {
            // By itself gRPC waits a second to reconnect, and then up to two minutes.
            line.channel().resetConnectBackoff();
            onReply(riders, Status.fromThrowable(failure), null);
          }
        },
        line.thread());
  }

  /** Gives the changes that must go, and notes the instances that are deleted. */
  private List<Rider> riders(Map<Instance, Status> refused) {
    Map<Instance, Boolean> lacking = new HashMap<>();
    owed.keySet().forEach(instance -> lacking.put(instance, false));
    for (PendingQuery query : queries) {
      query.instances.forEach(instance -> lacking.merge(instance, query.lacks, Boolean::logicalOr));
    }
    List<Rider> riders = new ArrayList<>();
    for (Instance instance : lacking.keySet()) {
      Version version = instance.latest;
      long revision = version.whole().getRevision();
      boolean lacks = lacking.get(instance);
      boolean atHome = version.route().equals(route);
      var change = Change.newBuilder();
      if (version.deleted()) {
        String name = instance.name.instance();
        refused.put(
            instance,
            Status.NOT_FOUND.withDescription("instance \"" + name + "\" has been deleted"));
        if (owed.get(instance) != version || instance.sending > 0) {
          continue; // A change in flight might bring it back.
        }
        change.getDeleteInstanceBuilder().setMap(instance.name.map()).setInstance(name);
      } else if (!lacks && (!atHome || instance.held == revision)) {
        continue;
      } else if (!lacks && version.step() != null && instance.held == revision - 1) {
        change.setUpdateInstance(version.step());
      } else {
        change.setSetInstance(version.whole());
        if (!atHome && version.whole().getIdleSeconds() == 0) {
          change.getSetInstanceBuilder().setIdleSeconds(COPY_IDLE_SECONDS);
        }
      }
      instance.sending++;
      riders.add(new Rider(instance, version, change.build()));
    }
    return riders;
  }

  /** Notes what came of a change, and gives whether its queries end with that. */
  private boolean settle(Rider rider, Status outcome) {
    Instance instance = rider.instance();
    Version version = rider.version();
    long revision = version.whole().getRevision();
    Status status = version.deleted() && outcome.getCode() == Code.NOT_FOUND ? Status.OK : outcome;
    instance.sending--;
    if (!status.isOk() && (TRANSIENT.contains(status.getCode()) || instance.latest != version)) {
      return false;
    }
    if (!status.isOk() && rider.change().hasUpdateInstance()) {
      instance.held = 0; // A step can fail for no fault in the instance, so judge the whole.
      return false;
    }
    if (version.route().equals(route) && revision >= instance.verdict.revision()) {
      instance.held = status.isOk() ? revision : 0;
      instance.verdict = new Instance.Verdict(revision, status);
    }
    return !status.isOk();
  }

  private void onReply(List<Rider> riders, Status call, BatchResponse response) {
    Map<Instance, Status> refused = new HashMap<>();
    Map<Instance, Status> doubted = new HashMap<>();
    for (int k = 0; k < riders.size(); k++) {
      Status status = call.isOk() ? statusOf(response.getChanges(k).getError()) : call;
      boolean isFinal = settle(riders.get(k), status);
      if (!status.isOk()) {
        (isFinal ? refused : doubted).put(riders.get(k).instance(), status);
      }
    }
    List<PendingQuery> sent = List.copyOf(queries);
    queries.clear();
    for (int k = 0; k < sent.size(); k++) {
      PendingQuery query = sent.get(k);
      if (refuse(query, refused)) {
        continue;
      }
      Status status = call;
      boolean retry = TRANSIENT.contains(call.getCode());
      if (call.isOk()) {
        var error = response.getAnswers(k).getError();
        query.lacks = error.getResendInstance();
        // After a failed change, it may not have been answered on this client's instance.
        Status doubt = firstOf(query, doubted);
        status = doubt != null ? doubt : statusOf(error);
        retry = doubt != null || (query.lacks && !query.instances.isEmpty());
      }
      if (!retry) {
        finish(query, status, status.isOk() ? response.getAnswers(k) : Answer.getDefaultInstance());
        continue;
      }
      queries.add(query);
      if (status.getCode() != Code.DEADLINE_EXCEEDED) {
        lastFailure = "; the last failure was " + status.getCode() + ": " + status.getDescription();
      }
    }
    retryLater();
  }

  private void retryLater() {
    if (prune()) {
      // Up to half is taken off at random, so that game servers do not retry in step.
      long rest = ThreadLocalRandom.current().nextLong(backoff / 2, backoff);
      long left = queries.isEmpty() ? rest : deadline - System.nanoTime();
      line.thread().schedule(this::attempt, Math.min(rest, left), NANOSECONDS);
      backoff = Math.min(2 * backoff, MAX_BACKOFF);
    }
  }

  private boolean refuse(PendingQuery query, Map<Instance, Status> refused) {
    Status status = firstOf(query, refused);
    if (status != null) {
      finish(query, status, Answer.getDefaultInstance());
    }
    return status != null;
  }

  private void finish(PendingQuery query, Status status, Answer answer) {
    query.reply = new Reply(query.ticket, query.npc, status, answer);
    line.finished().add(query);
  }

  private Metadata headers() {
    // A header holds only printable ASCII, and a key need not.
    var key = new StringBuilder();
    for (byte b : route.getBytes(UTF_8)) {
      key.append(b >= ' ' && b <= '~' ? Character.toString(b) : "\\x%02x".formatted(b));
    }
    var headers = new Metadata();
    headers.put(Metadata.Key.of("jerboa-route", Metadata.ASCII_STRING_MARSHALLER), key.toString());
    if (!line.token().isEmpty()) {
      headers.put(
          Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER),
          "Bearer " + line.token());
    }
    return headers;
  }

  private static Status firstOf(PendingQuery query, Map<Instance, Status> errors) {
    return query.instances.stream()
        .map(errors::get)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private static Status statusOf(jerboa.v1.Error error) {
    return error.getCode() == 0
        ? Status.OK
        : Status.fromCodeValue(error.getCode()).withDescription(error.getMessage());
  }
}
