import jerboa.client.Client;
import jerboa.v1.FindPathRequest;
import jerboa.v1.Patch;
import jerboa.v1.Point;

class Example {
  static Point.Builder at(float x, float y) {
    return Point.newBuilder().setX(x).setY(y);
  }

  public static void main(String[] args) throws InterruptedException {
    try (Client client = Client.newBuilder(args[0]).connect()) {
      var raid = client.newInstance("keep", "raid-7");
      var mover = FindPathRequest.newBuilder().setMap("keep").setInstance("raid-7");
      for (int tick = 0; tick < 30; tick++) {
        for (var reply : client.collect()) {
          System.out.println(
              reply.status().getCode() + " " + reply.answer().getFindPath().getCost());
        }
        if (tick == 20) {
          raid.add(Patch.newBuilder().setId("gate").setMin(at(35, 31)).setMax(at(37, 31)).build());
        }
        client.ask(1, mover.setStart(at(36, 37)).setGoal(at(36, 27)).build());
        client.flush();
        Thread.sleep(100);
      }
    }
  }
}
