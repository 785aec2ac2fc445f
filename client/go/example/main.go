package main

import (
	"log"
	"os"
	"time"

	"jerboa"
	pb "jerboa/v1"
)

func main() {
	client, err := jerboa.Connect(os.Args[1], jerboa.Options{})
	if err != nil {
		log.Fatal(err)
	}
	raid := client.NewInstance("keep", "raid-7", jerboa.InstanceOptions{})
	for tick := range 10 {
		for _, reply := range client.Collect() {
			log.Println(reply.NPC, reply.Answer.GetFindPath().GetCost(), reply.Err)
		}
		if tick == 5 {
			raid.Add(&pb.Patch{Id: "gate", Min: &pb.Point{X: 35, Y: 31}, Max: &pb.Point{X: 37, Y: 31}})
		}
		client.Ask(&pb.FindPathRequest{Map: "keep", Instance: "raid-7", Start: &pb.Point{X: 36, Y: 37}, Goal: &pb.Point{X: 36, Y: 27}}, jerboa.ForNPC(1))
		client.Flush()
		time.Sleep(100 * time.Millisecond)
	}
}
