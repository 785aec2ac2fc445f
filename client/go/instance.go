package jerboa

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "jerboa/v1"
)

// InstanceOptions may be left at zero.
type InstanceOptions struct {
	Route string        // What a proxy hashes; the map's name by default.
	Idle  time.Duration // The server forgets the instance after this long unused.
}

type instanceName struct{ mapName, name string }

type layer struct {
	height int
	patch  *pb.Patch
}

// An Instance is one copy of a map with its own doors. The client keeps its patches, and sends them
// again to a server that lacks them. A query on it sees every change made before its Flush, or fails.
type Instance struct {
	instanceName
	client *Client

	// The game loop's own.
	options  InstanceOptions
	revision uint64
	layers   map[string]layer
	top      int
	touched  map[string]bool // Since the last Flush; nil if there was no change.
	replaced bool            // No step leads to this revision.
	deleted  bool

	// Under the client's mutex.
	latest  *version
	held    uint64 // The revision that the server is believed to have.
	judged  uint64 // The last that it took or refused,
	verdict error  // and which.
	sending int    // Changes in flight.
}

// A version is an instance as of one Flush. It is immutable.
type version struct {
	route   string
	deleted bool
	whole   *pb.SetInstanceRequest
	step    *pb.UpdateInstanceRequest // From the revision before, if there is one.
}

// NewInstance makes an instance with no patches, in place of any that has its name.
func (c *Client) NewInstance(mapName, name string, options InstanceOptions) *Instance {
	key := instanceName{mapName, name}
	i := c.instances[key]
	if i == nil {
		// From the time of day, so that a game server that restarts outranks its former self.
		i = &Instance{instanceName: key, client: c, revision: max(uint64(time.Now().UnixMicro()), c.revision)}
		c.instances[key] = i
	}
	options.Route = cmp.Or(options.Route, mapName)
	i.options, i.layers, i.replaced, i.deleted = options, map[string]layer{}, true, false
	i.change()
	return i
}

// Add lays copies of patches on top, each in place of any with its id.
func (i *Instance) Add(patches ...*pb.Patch) {
	i.change()
	for _, patch := range patches {
		i.top++
		i.layers[patch.GetId()], i.touched[patch.GetId()] = layer{i.top, proto.CloneOf(patch)}, true
	}
}

// Remove takes patches away.
func (i *Instance) Remove(ids ...string) {
	i.change()
	for _, id := range ids {
		delete(i.layers, id)
		i.touched[id] = true
	}
}

// Delete ends the instance. To change it afterwards is a panic.
func (i *Instance) Delete() {
	if !i.deleted {
		i.change()
		i.deleted = true
		i.client.dying = append(i.client.dying, i)
	}
}

// Revision is the one that has the latest change. All changes between two flushes share one.
func (i *Instance) Revision() uint64 { return i.revision }

// Err is nil once the server has taken the latest change, and Unavailable until then. Otherwise it
// is the server's refusal, which queries on the instance get too until its cause is mended.
func (i *Instance) Err() error {
	i.client.mutex.Lock()
	defer i.client.mutex.Unlock()
	if i.judged != i.revision {
		return status.Error(codes.Unavailable, "the server has not yet taken the latest change")
	}
	return i.verdict
}

func (i *Instance) change() {
	if i.deleted {
		panic("jerboa: the instance has been deleted")
	}
	if i.touched == nil {
		i.touched = map[string]bool{}
		i.revision++
		i.client.revision = max(i.client.revision, i.revision)
		i.client.changed = append(i.client.changed, i)
	}
}

func (i *Instance) publish() {
	whole := &pb.SetInstanceRequest{
		Map: i.mapName, Instance: i.name, Revision: i.revision, IdleSeconds: i.options.Idle.Seconds(),
	}
	step := &pb.UpdateInstanceRequest{
		Map: i.mapName, Instance: i.name, Revision: i.revision, Remove: slices.Collect(maps.Keys(i.touched)),
	}
	for _, each := range slices.SortedFunc(maps.Values(i.layers), func(a, b layer) int { return a.height - b.height }) {
		whole.Patches = append(whole.Patches, each.patch)
		if i.touched[each.patch.GetId()] {
			step.Add = append(step.Add, each.patch)
		}
	}
	if i.replaced {
		step = nil
	}
	i.touched, i.replaced = nil, false
	i.client.mutex.Lock()
	defer i.client.mutex.Unlock()
	i.latest = &version{i.options.Route, i.deleted, whole, step}
}

// forgetIfGone is false while the server has yet to hear of the deletion.
func (i *Instance) forgetIfGone() bool {
	gone := i.deleted && status.Code(i.Err()) != codes.Unavailable
	if gone && i.client.instances[i.instanceName] == i {
		delete(i.client.instances, i.instanceName)
	}
	return gone || !i.deleted
}
