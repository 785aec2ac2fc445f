package jerboa

import (
	"cmp"
	"sync/atomic"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "jerboa/v1"
)

// A Request is any message that a pb.Query can hold. Another gets the server's InvalidArgument.
type Request = proto.Message

// An AskOption changes how one query is asked.
type AskOption func(*query)

// ForNPC makes the query supersede that NPC's last one, which then gets no reply.
func ForNPC(npc uint64) AskOption {
	return func(q *query) { q.reply.NPC, q.hasNPC = npc, true }
}

// ByRoute gives the key that a proxy hashes, in place of the map's name. A query on one of this
// client's instances always takes the instance's key.
func ByRoute(route string) AskOption { return func(q *query) { q.route = route } }

// A query is the game loop's until Flush, and then one delivery's until it is finished.
type query struct {
	message   *pb.Query
	hasNPC    bool
	route     string
	crowd     *pb.Crowd
	instances []*Instance // This client's, of those that it names.
	lacks     bool        // The server has said that it lacks one of them.
	reply     Reply
	withdrawn atomic.Bool
}

var queryFields = (*pb.Query)(nil).ProtoReflect().Descriptor().Fields()

func newQuery(request Request) *query {
	q := &query{message: &pb.Query{}}
	for i := range queryFields.Len() {
		if field := queryFields.Get(i); field.Message() == request.ProtoReflect().Descriptor() {
			q.message.ProtoReflect().Set(field, protoreflect.ValueOfMessage(proto.Clone(request).ProtoReflect()))
		}
	}
	return q
}

// onMap is what all requests share.
type onMap interface {
	proto.Message
	GetMap() string
	GetInstance() string
	GetMinRevision() uint64
}

// bind gives the query its route, its crowd and the revisions that it must see.
func (q *query) bind(instances map[instanceName]*Instance, crowds map[string]*pb.Crowd) {
	holder := q.message.ProtoReflect()
	field := holder.WhichOneof(holder.Descriptor().Oneofs().Get(0))
	if field == nil {
		return
	}
	request, ok := holder.Get(field).Message().Interface().(onMap)
	if !ok {
		request = q.message.GetFindPaths().GetQuery()
	}
	if named, ok := request.(interface{ GetCrowd() string }); ok {
		q.crowd = crowds[named.GetCrowd()]
	}
	require := func(part onMap) {
		if own := instances[instanceName{part.GetMap(), part.GetInstance()}]; own != nil {
			q.instances = append(q.instances, own)
			part.ProtoReflect().Set(part.ProtoReflect().Descriptor().Fields().ByName("min_revision"),
				protoreflect.ValueOfUint64(max(part.GetMinRevision(), own.revision)))
		}
	}
	require(request)
	for _, other := range q.message.GetFindRoute().GetInstances() {
		require(other)
	}
	if len(q.instances) > 0 {
		q.route = q.instances[0].options.Route
	}
	q.route = cmp.Or(q.route, request.GetMap())
}
