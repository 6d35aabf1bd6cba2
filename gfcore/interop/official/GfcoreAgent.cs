// An agent pair for the official Geometry Friends game that leaves every decision to one gfcore process.
//
// GfcoreAgent.txt, beside the DLL, holds the command that starts that process: one word a line. Each request is a line
// of JSON on the process's standard input, and is answered by one line on its standard output.
using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Diagnostics;
using System.Drawing;
using System.Globalization;
using System.IO;
using System.Linq;
using GeometryFriends.AI;
using GeometryFriends.AI.Interfaces;
using GeometryFriends.AI.Perceptions.Information;

namespace GeometryFriendsAgents
{
    public class CircleAgent : AbstractCircleAgent
    {
        public override bool ImplementedAgent() { return true; }
        public override string AgentName() { return "gfcore"; }
        public override Moves GetAction() { return Team.Move(Role.Circle); }
        public override void Update(TimeSpan elapsed) { }

        public override void Setup(
            CountInformation counts, RectangleRepresentation rectangle, CircleRepresentation circle,
            ObstacleRepresentation[] black, ObstacleRepresentation[] blockCircle, ObstacleRepresentation[] blockRectangle,
            CollectibleRepresentation[] diamonds, Rectangle area, double timeLimit)
        {
            Team.Setup(Role.Circle, circle, rectangle, diamonds, black, blockCircle, blockRectangle, timeLimit);
        }

        public override void SensorsUpdated(
            int left, RectangleRepresentation rectangle, CircleRepresentation circle, CollectibleRepresentation[] diamonds)
        {
            Team.Sense(circle, rectangle, diamonds);
        }
    }

    public class RectangleAgent : AbstractRectangleAgent
    {
        public override bool ImplementedAgent() { return true; }
        public override string AgentName() { return "gfcore"; }
        public override Moves GetAction() { return Team.Move(Role.Rectangle); }
        public override void Update(TimeSpan elapsed) { }

        public override void Setup(
            CountInformation counts, RectangleRepresentation rectangle, CircleRepresentation circle,
            ObstacleRepresentation[] black, ObstacleRepresentation[] blockCircle, ObstacleRepresentation[] blockRectangle,
            CollectibleRepresentation[] diamonds, Rectangle area, double timeLimit)
        {
            Team.Setup(Role.Rectangle, circle, rectangle, diamonds, black, blockCircle, blockRectangle, timeLimit);
        }

        public override void SensorsUpdated(
            int left, RectangleRepresentation rectangle, CircleRepresentation circle, CollectibleRepresentation[] diamonds)
        {
            Team.Sense(circle, rectangle, diamonds);
        }
    }

    enum Role { Circle, Rectangle }

    // The game calls each playing character in turn. The first of them, the leader, asks gfcore for both.
    static class Team
    {
        static Link link;
        static Role leader;
        static string moves;             // this frame's two digits, in the order of Role
        static volatile string sensors;  // written by the game's thread pool, read by its main thread

        public static void Setup(
            Role role, CircleRepresentation circle, RectangleRepresentation rectangle, CollectibleRepresentation[] diamonds,
            ObstacleRepresentation[] black, ObstacleRepresentation[] blockCircle, ObstacleRepresentation[] blockRectangle,
            double timeLimit)
        {
            leader = circle.X > 0 && circle.Y > 0 ? Role.Circle : Role.Rectangle;
            if (role != leader) return;
            Sense(circle, rectangle, diamonds);
            link = link ?? new Link();
            link.Ask(Json.Object(
                "sensors", sensors,
                "obstacles", Json.Object("both", Boxes(black), "circle", Boxes(blockCircle), "rectangle", Boxes(blockRectangle)),
                "time_limit", Json.Number(timeLimit)));
        }

        public static void Sense(CircleRepresentation circle, RectangleRepresentation rectangle, CollectibleRepresentation[] diamonds)
        {
            sensors = Json.Object(
                "circle", Json.Numbers(circle.X, circle.Y, circle.VelocityX, circle.VelocityY, circle.Radius),
                "rectangle", Json.Numbers(rectangle.X, rectangle.Y, rectangle.VelocityX, rectangle.VelocityY, rectangle.Height),
                "diamonds", Json.Array(diamonds.Select(diamond => Json.Numbers(diamond.X, diamond.Y))));
        }

        public static Moves Move(Role role)
        {
            if (role == leader) moves = link.Ask(Json.Object("sensors", sensors));
            return (Moves)(moves[(int)role] - '0');
        }

        static string Boxes(ObstacleRepresentation[] boxes)
        {
            return Json.Array(boxes.Select(box => Json.Numbers(box.X, box.Y, box.Width, box.Height)));
        }
    }

    // The gfcore process. It ends by itself when the game does, because its input closes.
    class Link
    {
        const string CommandFile = "GfcoreAgent.txt";
        const int FailureStatus = 70;

        readonly Process process;

        public Link()
        {
            string assembly = typeof(Link).Assembly.Location;
            string folder = assembly == "" ? Path.GetFullPath("Agents") : Path.GetDirectoryName(assembly);
            try
            {
                string[] words = File.ReadAllLines(Path.Combine(folder, CommandFile));
                process = Process.Start(new ProcessStartInfo(words.First(), string.Join(" ", words.Skip(1).Select(Quote)))
                {
                    WorkingDirectory = folder,
                    UseShellExecute = false,
                    RedirectStandardInput = true,
                    RedirectStandardOutput = true,
                });
            }
            catch (Exception error) when (error is IOException || error is Win32Exception || error is InvalidOperationException)
            {
                Fail("cannot start the command in " + CommandFile + ": " + error.Message);
            }
        }

        // Blocking is safe: the game's clock stands still meanwhile.
        public string Ask(string request)
        {
            string answer = null;
            try
            {
                process.StandardInput.Write(request + "\n");
                process.StandardInput.Flush();
                answer = process.StandardOutput.ReadLine();
            }
            catch (IOException) { }
            if (answer == null) Fail("its process ended" + (process.WaitForExit(1000) ? " with status " + process.ExitCode : ""));
            return answer;
        }

        static string Quote(string word) { return "\"" + word.Replace("\\", "\\\\").Replace("\"", "\\\"") + "\""; }

        static void Fail(string reason)
        {
            Console.Error.WriteLine("gfcore agent: " + reason);
            Environment.Exit(FailureStatus);
        }
    }

    static class Json
    {
        // Seventeen digits carry every bit, whatever the user's locale.
        public static string Number(double value) { return value.ToString("G17", CultureInfo.InvariantCulture); }
        public static string Numbers(params double[] values) { return Array(values.Select(Number)); }
        public static string Array(IEnumerable<string> items) { return "[" + string.Join(",", items) + "]"; }

        public static string Object(params string[] keysAndValues)
        {
            var members = Enumerable.Range(0, keysAndValues.Length / 2)
                .Select(i => "\"" + keysAndValues[2 * i] + "\":" + keysAndValues[2 * i + 1]);
            return "{" + string.Join(",", members) + "}";
        }
    }
}
