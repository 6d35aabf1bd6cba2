// Plays a level through `gfcore serve`. The server's simulator stands in for your game.
//
//     mcs -r:System.Runtime.Serialization ServeClient.cs && mono ServeClient.exe python
using System;
using System.Diagnostics;
using System.IO;
using System.Runtime.Serialization.Json;
using System.Text;

public class Body { public double x, y, vx, vy, radius, height; }
public class Request { public string call, world; public int? level, frame; public Body circle, rectangle; public int[] taken; }
public class Step { public string call = "step"; public int circle, rectangle; }
public class State { public int frame; public string status; public int[] taken; public Body circle, rectangle; }
public class Moves { public int circle, rectangle; }
public class Route { public double cost; public double[][] positions; }
public class Fault { public string type, message; }
public class Reply<T> { public T result; public Fault error; }
public class Nothing { }

public sealed class Gfcore : IDisposable
{
    readonly Process server;

    public Gfcore(string python)
    {
        server = Process.Start(new ProcessStartInfo(python, "-m gfcore serve")
        {
            UseShellExecute = false, RedirectStandardInput = true, RedirectStandardOutput = true,
        });
    }

    public T Call<T>(object request)
    {
        Stream input = server.StandardInput.BaseStream;
        new DataContractJsonSerializer(request.GetType()).WriteObject(input, request);
        input.WriteByte((byte)'\n');
        input.Flush();
        string line = server.StandardOutput.ReadLine();
        if (line == null) throw new IOException("gfcore has ended");
        var text = new MemoryStream(Encoding.UTF8.GetBytes(line));
        var reply = (Reply<T>)new DataContractJsonSerializer(typeof(Reply<T>)).ReadObject(text);
        if (reply.error != null) throw new InvalidOperationException(reply.error.message);
        return reply.result;
    }

    public void Dispose()
    {
        server.StandardInput.Close();
        server.WaitForExit();
    }

    static void Main(string[] arguments)
    {
        using (var gfcore = new Gfcore(arguments[0]))
        {
            gfcore.Call<Nothing>(new Request { call = "load", world = "circle", level = 1 });
            Route route = gfcore.Call<Route>(new Request { call = "route" });
            Console.WriteLine("a route through {0} points", route.positions.Length);

            gfcore.Call<Nothing>(new Request { call = "start" });
            State state = gfcore.Call<State>(new Request { call = "reset" });
            while (state.status == "running")
            {
                Moves moves = gfcore.Call<Moves>(new Request
                {
                    call = "act", circle = state.circle, rectangle = state.rectangle, taken = state.taken, frame = state.frame,
                });
                state = gfcore.Call<State>(new Step { circle = moves.circle, rectangle = moves.rectangle });
            }
            Console.WriteLine("{0} with {1} diamonds", state.status, state.taken.Length);
        }
    }
}
