import { contacting } from '../remote/service-fault.ts';
import { type FileStore, shownPlace } from './file-store.ts';

/** The store, with each error of its client as one line. */
export function withPlainFaults(store: FileStore, connection: string): FileStore {
  const trying = <T>(verb: string, path: string, work: () => Promise<T>): Promise<T> =>
    contacting(`${verb} ${shownPlace(connection, path)}`, work);
  const { isWeb, inPlace } = store;
  return {
    isWeb,
    inPlace: inPlace && {
      read: (file, start, end) => trying('read', file.path, () => inPlace.read(file, start, end)),
      copy: (file, to) => trying('write', to, () => inPlace.copy(file, to)),
      deleteFolder: (folder) => trying('delete', folder, () => inPlace.deleteFolder(folder)),
    },
    test: () => trying('reach', '', () => store.test()),
    browse: (folder) => trying('list', folder, () => store.browse(folder)),
    list: (prefix) => trying('list', prefix, () => store.list(prefix)),
    find: (path) => trying('read', path, () => store.find(path)),
    download: (file, to) => trying('read', file.path, () => store.download(file, to)),
    upload: (from, path) => trying('write', path, () => store.upload(from, path)),
    delete: (file) => trying('delete', file.path, () => store.delete(file)),
    move: (file, to) => trying('move', file.path, () => store.move(file, to)),
    close: () => store.close(),
  };
}
