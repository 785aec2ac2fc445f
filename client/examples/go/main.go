// Shuts the keep's gate in one instance, and asks the way in with and without it.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"

	pb "example/jerboa/v1"
)

func wayIn(instance string, revision uint64) *pb.Query {
	return &pb.Query{Kind: &pb.Query_FindPath{FindPath: &pb.FindPathRequest{
		Map: "keep", Instance: instance, MinRevision: revision,
		Start: &pb.Point{X: 36, Y: 37}, Goal: &pb.Point{X: 36, Y: 27},
	}}}
}

func main() {
	address := flag.String("server", "127.0.0.1:50051", "HOST:PORT")
	flag.Parse()
	conn, err := grpc.NewClient(*address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	ctx = metadata.AppendToOutgoingContext(ctx, "jerboa-route", "keep")

	gate := &pb.Patch{Id: "gate", Min: &pb.Point{X: 35, Y: 31}, Max: &pb.Point{X: 37, Y: 31}}
	raid := &pb.SetInstanceRequest{Map: "keep", Instance: "raid-7", Revision: 1, Patches: []*pb.Patch{gate}}
	if _, err := pb.NewInstanceServiceClient(conn).SetInstance(ctx, raid); err != nil {
		log.Fatal(err)
	}

	batch := &pb.BatchRequest{Queries: []*pb.Query{wayIn("", 0), wayIn(raid.Instance, raid.Revision)}}
	reply, err := pb.NewPathServiceClient(conn).Batch(ctx, batch)
	if err != nil {
		log.Fatal(err)
	}
	for _, answer := range reply.Answers {
		if failure := answer.GetError(); failure != nil {
			log.Fatal(failure.Message)
		}
		path := answer.GetFindPath()
		fmt.Printf("%v %.3f", path.Outcome, path.Cost)
		for i := range path.X {
			fmt.Printf(" %g,%g", path.X[i], path.Y[i])
		}
		fmt.Println()
	}
}
