package jerboa.client;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import jerboa.v1.Crowd;
import jerboa.v1.FindPathsRequest;
import jerboa.v1.FindRouteRequest;
import jerboa.v1.Query;

/** The game's until flush, and then one delivery's. The game may withdraw it at any time. */
final class PendingQuery {
  private static final Map<Descriptor, FieldDescriptor> KINDS =
      Query.getDescriptor().getFields().stream()
          .collect(Collectors.toMap(FieldDescriptor::getMessageType, field -> field));

  final long ticket;
  final OptionalLong npc;
  final List<Instance> instances = new ArrayList<>(); // This client's, of those that it names.
  String route;
  Query message;
  Crowd crowd;
  boolean lacks; // The server has said that it lacks one of the instances.
  Reply reply;
  volatile boolean withdrawn;
  private final Message request;

  PendingQuery(long ticket, OptionalLong npc, String route, Message request) {
    if (!KINDS.containsKey(request.getDescriptorForType())) {
      throw new IllegalArgumentException(request.getClass().getSimpleName() + " is no query");
    }
    this.ticket = ticket;
    this.npc = npc;
    this.route = route;
    this.request = request;
  }

  /** Gives it its route, its crowd and the revisions that it must see. */
  void bind(Map<Instance.Name, Instance> own, Map<String, Crowd> crowds) {
    Message.Builder whole = request.toBuilder();
    Message.Builder part =
        whole instanceof FindPathsRequest.Builder paths ? paths.getQueryBuilder() : whole;
    crowd = crowds.get(text(part, "crowd"));
    require(part, own);
    if (whole instanceof FindRouteRequest.Builder across) {
      across.getInstancesBuilderList().forEach(other -> require(other, own));
    }
    if (!instances.isEmpty()) {
      route = instances.get(0).latest.route();
    } else if (route.isEmpty()) {
      route = text(part, "map");
    }
    message =
        Query.newBuilder().setField(KINDS.get(whole.getDescriptorForType()), whole.build()).build();
  }

  private void require(Message.Builder part, Map<Instance.Name, Instance> own) {
    Instance instance = own.get(new Instance.Name(text(part, "map"), text(part, "instance")));
    if (instance != null) {
      instances.add(instance);
      FieldDescriptor least = part.getDescriptorForType().findFieldByName("min_revision");
      part.setField(least, Math.max((Long) part.getField(least), instance.revision()));
    }
  }

  private static String text(Message.Builder part, String name) {
    FieldDescriptor field = part.getDescriptorForType().findFieldByName(name);
    return field == null ? "" : (String) part.getField(field);
  }
}
