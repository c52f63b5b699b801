package child

import (
	"os/exec"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// start starts cmd and puts it in a job, which its descendants join.
func start(cmd *exec.Cmd) (killDescendants func(), err error) {
	joinOwnJob()
	job, err := newJob()
	if err != nil {
		return nil, err
	}
	killDescendants = func() { _ = windows.CloseHandle(job) }
	if err := cmd.Start(); err != nil {
		killDescendants()
		return nil, err
	}
	_ = cmd.Process.WithHandle(func(process uintptr) {
		_ = windows.AssignProcessToJobObject(job, windows.Handle(process)) // it fails if the program has ended
	})
	return killDescendants, nil
}

// joinOwnJob makes all descendants end with this process, even one that a program starts before it is in its own job.
var joinOwnJob = sync.OnceFunc(func() {
	if job, err := newJob(); err == nil {
		_ = windows.AssignProcessToJobObject(job, windows.CurrentProcess())
	}
})

// newJob returns a job whose processes are killed when it is closed.
func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		_ = windows.CloseHandle(job)
		return 0, err
	}
	return job, nil
}
