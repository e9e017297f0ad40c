package milu;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The native milu, which travels inside the job's jar. */
final class Program {
    /** The milu of a release brings this along, and finds it in its own folder. */
    private static final String GMP = "libgmp.so.10";

    private static Path unpacked;

    private Program() {}

    private static Path unpack(Path folder, String name) throws IOException {
        Path file = folder.resolve(name);
        file.toFile().deleteOnExit();
        try (InputStream packed = Program.class.getResourceAsStream(name)) {
            Files.copy(packed, file, StandardCopyOption.REPLACE_EXISTING);
        }
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r-x------"));
    }

    private static synchronized Path path() throws IOException {
        if (unpacked == null) {
            Path folder = Files.createTempDirectory("milu");
            folder.toFile().deleteOnExit();
            if (Program.class.getResource(GMP) != null) {
                unpack(folder, GMP);
            }
            unpacked = unpack(folder, "milu");
        }
        return unpacked;
    }

    /** Returns the exit code. {@code alive} is called every few seconds meanwhile. */
    static int run(List<String> words, byte[] input, Redirect output, Redirect errors, Runnable alive)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(words);
        command.add(0, path().toString());
        Process process =
                new ProcessBuilder(command).redirectOutput(output).redirectError(errors).start();
        try {
            try (OutputStream stream = process.getOutputStream()) {
                stream.write(input);
            } catch (IOException closed) {
                // milu stopped reading because it refused something; its exit code and message tell.
            }
            while (!process.waitFor(5, TimeUnit.SECONDS)) {
                alive.run();
            }
            return process.exitValue();
        } finally {
            process.destroy();
        }
    }

    /** What a run wrote, and how it ended. */
    static final class Captured {
        final int code;
        final byte[] output;
        final byte[] errors;

        Captured(List<String> words, byte[] input, Runnable alive)
                throws IOException, InterruptedException {
            Path outputFile = Files.createTempFile("milu", ".out");
            Path errorFile = Files.createTempFile("milu", ".err");
            try {
                code = run(words, input, Redirect.to(outputFile.toFile()),
                        Redirect.to(errorFile.toFile()), alive);
                output = Files.readAllBytes(outputFile);
                errors = Files.readAllBytes(errorFile);
            } finally {
                Files.delete(outputFile);
                Files.delete(errorFile);
            }
        }
    }
}
